'*': [shop]
