name: eu
size: 4
tags: [a, b]
cluster: {live: true}
