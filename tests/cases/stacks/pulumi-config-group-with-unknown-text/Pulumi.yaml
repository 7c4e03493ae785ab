name: groups
runtime: {name: nodejs, options: {typescript: false}}
