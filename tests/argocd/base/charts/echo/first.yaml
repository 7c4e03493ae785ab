a: first
b: first
large: 12345678
dropped: null
