name: old
