"""Publishes invoices as a Python service would, and refuses them so that the broker dead-letters them."""
import json
import sys

import pika

with pika.BlockingConnection(pika.URLParameters(sys.argv[1])) as connection:
    channel = connection.channel()
    channel.confirm_delivery()
    invoice = {"invoiceId": "Müller INV/2027/17", "lines": [{"sku": "pen", "quantity": 0}]}
    bodies = {
        "python": json.dumps(invoice).encode(),
        "python-latin": json.dumps({"invoiceId": "Søren", "lines": []}, ensure_ascii=False).encode("latin-1"),
    }
    for message_id, body in bodies.items():
        headers = {"x-tenant": "acme", "shop": b"web"}
        properties = pika.BasicProperties(content_type="application/json", message_id=message_id, headers=headers)
        channel.basic_publish("finance", "invoice.due", body, properties)
        method, _, _ = channel.basic_get("invoices")
        channel.basic_reject(method.delivery_tag, requeue=False)
