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

  - name: orders_have_a_priced_product
    type: test
    test_type: all_lookups_found
    source: ${silver}.orders
    lookup_table: ${silver}.products
    lookup_columns: [sku]
    lookup_key_columns: [sku]
    lookup_result_columns: [price]

  - name: orders_are_not_from_the_future
    type: test
    test_type: range
    source: ${silver}.orders
    column: ordered_on
    min_value: 2020-01-01
    max_value: current_date()

  - name: orders_make_sense
    type: test
    test_type: custom_expectations
    source: ${silver}.orders
    expectations:
      - name: positive_quantity
        expression: quantity > 0
      - name: shipped_after_ordered
        expression: shipped_on IS NULL OR shipped_on >= ordered_on
        on_violation: warn

  - name: orders_are_charged_the_list_price
    type: test
    test_type: custom_sql
    description: An order's amount is its quantity times the product's price
    sql: |
      SELECT o.*, p.price
      FROM ${silver}.orders o
      JOIN ${silver}.products p ON o.sku = p.sku
      WHERE o.amount <> o.quantity * p.price
