port: 81
