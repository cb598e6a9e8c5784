global:
  bronze: ${catalog}.bronze
  silver: ${catalog}.silver

prod:
  catalog: shop
  orders_dropped: 0.1%
