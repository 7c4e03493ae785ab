apiVersion: v2
name: fleet
version: 1.0.0
