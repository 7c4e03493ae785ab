name: eu
size: 3
tags: [a, b]
cluster: {live: true}
