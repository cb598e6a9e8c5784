global:
  bronze: ${catalog}.bronze
  silver: ${catalog}.silver

dev:
  catalog: shop_dev
  orders_dropped: 1
