-- What the steps need to know of a server, as one JSON object on each line, and then the privileges that it has.
SELECT JSON_OBJECT('server', VERSION(), 'login', CURRENT_USER());
SELECT JSON_OBJECT('database', schema_name, 'character_set', default_character_set_name, 'collate', default_collation_name)
FROM information_schema.schemata;
SELECT JSON_OBJECT('user', user, 'host', host, 'plugin', plugin, 'hash', COALESCE(authentication_string, ''))
FROM mysql.user;
-- Since 10.4, an account of MariaDB can have further ways to log in, of which mysql.user shows only one.
/*M!100400 SELECT JSON_OBJECT('alsoBySocket', user, 'host', host) FROM mysql.global_priv
WHERE JSON_SEARCH(priv, 'one', 'unix_socket', NULL, '$.auth_or[*].plugin') IS NOT NULL */;
SELECT JSON_OBJECT('grantee', grantee, 'schema', NULL, 'table', NULL, 'column', NULL, 'privilege', privilege_type, 'grantable', is_grantable)
FROM information_schema.user_privileges;
SELECT JSON_OBJECT('grantee', grantee, 'schema', table_schema, 'table', NULL, 'column', NULL, 'privilege', privilege_type, 'grantable', is_grantable)
FROM information_schema.schema_privileges;
SELECT JSON_OBJECT('grantee', grantee, 'schema', table_schema, 'table', table_name, 'column', NULL, 'privilege', privilege_type, 'grantable', is_grantable)
FROM information_schema.table_privileges;
SELECT JSON_OBJECT('grantee', grantee, 'schema', table_schema, 'table', table_name, 'column', column_name, 'privilege', privilege_type, 'grantable', is_grantable)
FROM information_schema.column_privileges;
SHOW PRIVILEGES;
