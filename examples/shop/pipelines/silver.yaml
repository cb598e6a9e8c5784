# A declared table: each rule is a test.
pipeline: shop_quality
flowgroup: silver
tags: [orders]

tables:
  - name: ${silver}.orders
    key: order_id
    columns:
      sku: { type: string, required: true, references: "${silver}.products.sku" }
      quantity: { required: true, min: 1 }
      ordered_on: { type: date, min: 2020-01-01, max: current_date() }
      shipped_on: date
    checks:
      shipped_after_ordered: shipped_on IS NULL OR shipped_on >= ordered_on
    tests: [not_empty]
