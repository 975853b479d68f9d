# Which hosts get which states.
'*': [base]
'web*': [shop]
'db*': [database]
