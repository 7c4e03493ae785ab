b: shared
c: shared
