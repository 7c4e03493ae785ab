b: edited
c: edited
