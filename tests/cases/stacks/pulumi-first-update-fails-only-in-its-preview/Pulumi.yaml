name: ports
runtime: {name: nodejs, options: {typescript: false}}
