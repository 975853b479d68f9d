# Which hosts get which states. "with" gives a state its parameters, and "as" names that instance of it.
'*': [base]
'web*':
  - state: app
    as: shop
    with:
      name: shop
      release: '{{vars.release}}'
      port: '{{vars.http_port}}'
      workers: '{{vars.workers}}'
  - state: app
    as: blog
    with: { name: blog, release: 0.9.0, port: '{{add vars.http_port 1}}' }
'db*': [database]
