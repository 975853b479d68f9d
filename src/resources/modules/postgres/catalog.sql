-- What every step but those on tables needs to know of a cluster and of one of its databases, as one JSON object.
-- Only a superuser can read the hashes of passwords. For other roles, pg_roles stands in for pg_authid.
SELECT CASE WHEN has_table_privilege('pg_authid', 'SELECT') THEN 'pg_authid' ELSE 'pg_roles' END AS roles \gset

SELECT json_build_object(
  'readsPasswords', :'roles' = 'pg_authid',
  'encryption', current_setting('password_encryption'),
  'iterations', coalesce(current_setting('scram_iterations', true), '4096')::int,
  'roles', ARRAY(
    SELECT json_build_object(
      'name', rolname, 'superuser', rolsuper, 'inherit', rolinherit, 'createroles', rolcreaterole,
      'createdb', rolcreatedb, 'login', rolcanlogin, 'replication', rolreplication,
      'password', rolpassword, 'valid_until', rolvaliduntil::text,
      'ownsObjects', r.oid IN (SELECT refobjid FROM pg_shdepend WHERE deptype = 'o'))
    FROM :"roles" r),
  'members', ARRAY(
    SELECT json_build_object('group', pg_get_userbyid(roleid), 'name', pg_get_userbyid(member), 'admin', admin_option)
    FROM pg_auth_members),
  'databases', ARRAY(
    SELECT json_build_object(
      'name', datname, 'owner', pg_get_userbyid(datdba), 'encoding', pg_encoding_to_char(encoding),
      'lc_collate', datcollate, 'lc_ctype', datctype, 'tablespace', spcname)
    FROM pg_database JOIN pg_tablespace t ON t.oid = dattablespace),
  'schemas', ARRAY(
    SELECT json_build_object(
      'name', nspname, 'owner', pg_get_userbyid(nspowner),
      'holdsObjects', EXISTS (SELECT FROM pg_depend WHERE refclassid = n.tableoid AND refobjid = n.oid AND deptype = 'n'))
    FROM pg_namespace n),
  'extensions', ARRAY(
    SELECT json_build_object(
      'name', extname, 'schema', nspname, 'ext_version', extversion, 'holdsData', extconfig IS NOT NULL)
    FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace),
  -- An object without an access list has the default privileges of its type.
  'objects', ARRAY(
    SELECT json_build_object('type', type, 'name', name, 'sql', quote_ident(name), 'grants', ARRAY(
      SELECT json_build_array(CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee) END, privilege_type, is_grantable)
      FROM aclexplode(acl)))
    FROM (
      SELECT 'database', datname, coalesce(datacl, acldefault('d', datdba)) FROM pg_database
      UNION ALL SELECT 'schema', nspname, coalesce(nspacl, acldefault('n', nspowner)) FROM pg_namespace
      UNION ALL SELECT 'tablespace', spcname, coalesce(spcacl, acldefault('t', spcowner)) FROM pg_tablespace
      UNION ALL SELECT 'language', lanname, coalesce(lanacl, acldefault('l', lanowner)) FROM pg_language
    ) o (type, name, acl)),
  'version', current_setting('server_version_num')::int);
