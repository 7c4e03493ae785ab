name: refresh
runtime: {name: nodejs, options: {typescript: false}}
