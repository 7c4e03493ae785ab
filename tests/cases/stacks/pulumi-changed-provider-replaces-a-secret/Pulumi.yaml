name: moved
runtime: {name: nodejs, options: {typescript: false}}
