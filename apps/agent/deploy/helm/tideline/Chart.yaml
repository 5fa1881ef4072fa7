apiVersion: v2
name: tideline
description: A retention monitor for Apache Kafka
type: application
version: 0.1.0
appVersion: 0.1.0
