apiVersion: v2
name: orrery
description: A procedural universe streaming server, as replicas and room servers behind nginx
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"
