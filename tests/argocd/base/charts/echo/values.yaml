a: default
b: default
c: default
d: default
dropped: default
