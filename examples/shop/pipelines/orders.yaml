# Tests in the specification's form: one action each.
pipeline: shop_quality
flowgroup: orders
tags: [orders]

actions:
  - name: orders_reach_silver
    type: test
    test_type: row_count
    source: ["${bronze}.raw_orders", "${silver}.orders"]
    tolerance: ${orders_dropped}

  - name: orders_keep_their_schema
    type: test
    test_type: schema_match
    source: ${silver}.orders
    reference: ${bronze}.raw_orders

  # data/orders.csv breaks this one on purpose.
  - name: orders_have_a_customer
    type: test
    test_type: referential_integrity
    source: ${silver}.orders
    reference: ${silver}.customers
    source_columns: [customer_id]
    reference_columns: [customer_id]
    on_violation: warn
    cases:
      - name: an order of an unknown customer
        given: { orders: [{ customer_id: 9 }], customers: [{ customer_id: 1 }] }
        violations: 1

  - name: orders_have_a_priced_product
    type: test
    test_type: all_lookups_found
    source: ${silver}.orders
    lookup_table: ${silver}.products
    lookup_columns: [sku]
    lookup_key_columns: [sku]
    lookup_result_columns: [price]

  - name: orders_are_charged_the_list_price
    type: test
    test_type: custom_sql
    description: An order's amount is its quantity times the product's price
    sql: |
      SELECT o.*, p.price
      FROM ${silver}.orders o
      JOIN ${silver}.products p ON o.sku = p.sku
      WHERE o.amount <> o.quantity * p.price
    cases:
      - name: one order is right, and one is overcharged
        given:
          products: [{ sku: MUG-001, price: 12.5 }]
          orders:
            - { sku: MUG-001, quantity: 2, amount: 25 }
            - { sku: MUG-001, quantity: 2, amount: 26 }
        violations: 1
