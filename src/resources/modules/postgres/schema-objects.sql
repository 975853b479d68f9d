-- The tables, sequences and functions of the schema that the variable "schema" names, in the form of catalog.sql's objects.
SELECT to_json(ARRAY(
  SELECT json_build_object('type', type, 'name', name, 'signature', signature, 'sql', sql, 'grants', ARRAY(
    SELECT json_build_array(CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee) END, privilege_type, is_grantable)
    FROM aclexplode(acl)))
  FROM (
    SELECT 'table', relnamespace, relname, NULL, oid::regclass::text, coalesce(relacl, acldefault('r', relowner))
    FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
    UNION ALL
    SELECT 'sequence', relnamespace, relname, NULL, oid::regclass::text, coalesce(relacl, acldefault('s', relowner))
    FROM pg_class WHERE relkind = 'S'
    UNION ALL
    SELECT 'function', pronamespace, proname, proname || '(' || oidvectortypes(proargtypes) || ')',
      oid::regprocedure::text, coalesce(proacl, acldefault('f', proowner))
    FROM pg_proc
  ) o (type, namespace, name, signature, sql, acl)
  WHERE namespace = (SELECT oid FROM pg_namespace WHERE nspname = :'schema')));
