/** The state functions for which tssh supports all of Salt's arguments. */
const COMPLETE = `acl.absent acl.list_absent acl.list_present acl.present apache_conf.disabled
  apache_conf.enabled apache_module.disabled apache_module.enabled apache_site.disabled apache_site.enabled
  kmod.absent kmod.present mount.swap selinux.boolean selinux.fcontext_policy_absent
  selinux.fcontext_policy_applied selinux.fcontext_policy_present
  alias.absent alias.present alternatives.auto alternatives.install alternatives.remove
  alternatives.set cron.absent cron.env_absent cron.env_present cron.present debconf.set
  docker_compose.absent docker_compose.running docker_container.absent docker_container.stopped
  docker_image.absent docker_network.absent docker_volume.absent docker_volume.present
  file.absent file.append file.blockreplace file.comment file.copy file.exists file.line
  file.missing file.prepend file.rename file.replace file.touch file.uncomment firewalld.present host.absent
  host.only host.present ini.options_absent locale.present locale.system reg.absent pkg.held pkg.unheld
  mysql_database.absent mysql_database.present mysql_grants.absent mysql_user.absent npm.installed npm.removed
  postgres_cluster.absent postgres_cluster.present postgres_database.absent postgres_extension.absent
  postgres_group.absent postgres_group.present postgres_privileges.absent postgres_privileges.present
  postgres_schema.absent postgres_schema.present postgres_user.absent postgres_user.present
  rabbitmq_plugin.disabled rabbitmq_plugin.enabled rabbitmq_user.absent rabbitmq_user.present
  rabbitmq_vhost.absent rabbitmq_vhost.present
  service.disabled service.enabled service.masked service.unmasked ssh_known_hosts.absent
  ssh_known_hosts.present sysctl.present test.check_pillar test.configurable_test_state test.fail_with_changes
  test.fail_without_changes test.nop test.show_notification test.succeed_with_changes
  test.succeed_without_changes timezone.system`;

/** Salt's `http` states and `module.run` hand any further argument on, to the request or the call. */
const HTTP = `status_type=string wait_for params data_file header_file header_render=False data_render=False
  header_renderer data_renderer template_dict auth cert ca_bundle cookies cookie_jar cookie_format persist_session=False
  port text_out headers_out decode_out decode=False decode_type text=True headers=False raise_error=True agent formdata=False
  formdata_fieldname formdata_filename test=False test_url`;
const CALLS = `kwargs no_block=False unmask=False unmask_runtime=False group password template clean_env=False
  prepend_path bg=False hide_output=False success_retcodes success_stdout success_stderr cache_valid_time`;

/**
 * For each state function, the arguments that Salt supports and tssh lacks. Such an argument is accepted if its
 * value is None, or the default that follows its `=`.
 */
const UNSUPPORTED: Readonly<Record<string, string>> = {
  'acme.cert': `tls_sni_01_port tls_sni_01_address`,
  'archive.extracted': `password clean_parent=False extract_perms=True enforce_ownership_on`,
  'cmd.run': `root ignore_timeout=False stdin_raw_newlines=False group password template
    python_shell=True clean_env=False reset_system_locale=True rstrip=True
    encoded_cmd=False output_encoding windows_codepage quiet=False`,
  'cmd.script': `password group`,
  'cmd.wait': `root ignore_timeout=False stdin_raw_newlines=False group password template
    python_shell=True clean_env=False reset_system_locale=True rstrip=True
    encoded_cmd=False output_encoding windows_codepage quiet=False`,
  'cmd.wait_script': `password group`,
  'docker_container.running': `send_signal=False skip_translate ignore_collisions=False validate_ip_addrs=True
    client_timeout=60 auto_remove=False rm=False blkio_weight blkio_weight_device cpuset_mems cpu_group
    cpu_period detach=True device_read_bps device_read_iops device_write_bps device_write_iops dns_opt
    dns_option domainname healthcheck isolation links log_config lxc_conf mac_address mem_swappiness
    memswap_limit memory_swap network_disabled=False oom_kill_disable=False oom_score_adj
    publish_all_ports=False publish_all=False runtime storage_opt userns_mode user_ns_mode volume_driver
    volumes_from`,
  'docker_image.present': `insecure_registry=False client_timeout=60 sls base pillarenv pillar kwargs`,
  'docker_network.present': `skip_translate ignore_collisions=False validate_ip_addrs=True containers
    reconnect=True check_duplicate=True options ipv6 attachable=False scope ingress=False ipam
    ipam_driver ipam_opts aux_addresses aux_address driver_opt ip_range`,
  'environ.setenv': `false_unsets=False clear_all=False permanent=False`,
  'file.directory': `follow_symlinks=False win_owner win_perms win_deny_perms win_inheritance=True
    win_perms_reset=False`,
  'file.keyvalue': `search_only=False`,
  'file.managed': `attrs tmp_dir tmp_ext contents_grains contents_delimiter=: encoding
    encoding_errors=strict allow_empty=True follow_symlinks=True selinux win_owner
    win_perms win_deny_perms win_inheritance=True win_perms_reset=False verify_ssl=True`,
  'file.patch': `reject_file hash dry_run_first`,
  'file.recurse': `mode backup win_owner win_perms win_deny_perms win_inheritance=True`,
  'file.serialize': `encoding encoding_errors=strict serializer_opts deserializer_opts`,
  'file.symlink': `win_owner win_perms win_deny_perms win_inheritance atomic=False
    disallow_copy_and_unlink=False inherit_user_and_group=False`,
  'git.cloned': `password output_encoding`,
  'gem.installed': `ruby`,
  'gem.removed': `ruby`,
  'git.config_set': `password output_encoding`,
  'git.config_unset': `value_regex password output_encoding`,
  'git.latest': `password update_head=True bare=False mirror=False sync_tags=True refspec_branch=*
    refspec_tag=* output_encoding`,
  'group.absent': `local=False`,
  'group.present': `local=False`,
  'http.query': HTTP,
  'http.wait_for_successful_query': HTTP,
  'ini.options_present': `encoding no_spaces=False`,
  'network.system': `enabled=True gateway gatewaydev nozeroconf nisdomain domainname search searchdomain`,
  'module.run': CALLS,
  'module.wait': CALLS,
  'mount.mounted': `user=root match_on=auto device_name_regex`,
  'mount.unmounted': `user=root`,
  'mysql_grants.present': `ssl_option=False`,
  'mysql_user.present': `password_column auth_plugin=mysql_native_password`,
  'pip.installed': `use_wheel=False no_use_wheel=False log repo editable mirrors build target
    download download_cache source exists_action no_install=False no_download=False
    install_options global_options allow_all_external=False allow_external
    allow_unverified process_dependency_links=False cache_dir`,
  'pip.removed': `log proxy`,
  'pkg.installed': `pkg_verify=False ignore_types verify_options normalize=True only_upgrade=False force_yes=False
    force_conf_new=False debconf downloadonly=False download_only=False disableexcludes
    setopt resolve_capabilities=False no_recommends=False allow_vendor_change=False env
    report_reboot_exit_codes=True extra_install_flags`,
  'pkg.latest': `version sources allow_updates=False pkg_verify=False normalize=True ignore_epoch
    reinstall=False force_yes=False force_conf_new=False debconf downloadonly=False
    download_only=False disableexcludes setopt resolve_capabilities=False
    no_recommends=False allow_vendor_change=False env report_reboot_exit_codes=True
    extra_install_flags watch_flags=True`,
  'pkg.purged': `normalize=True ignore_epoch`,
  'pkg.removed': `normalize=True ignore_epoch`,
  'pkg.uptodate': `force_conf_new=False download_only=False exclude resolve_capabilities=False`,
  'pkgrepo.absent': `ppa_auth copr keyid_ppa=False`,
  'pkgrepo.managed': `allow_insecure_key=True repo ppa_auth copr consolidate=False enabled_metadata`,
  'postgres_database.present': `owner_recurse=False`,
  'postgres_extension.present': `from_version`,
  'reg.present': `win_owner win_perms win_deny_perms win_inheritance=True win_perms_reset=False`,
  'service.dead': `init_delay no_block=False enabled`,
  'service.running': `no_block=False with_deps=False with_parents=False enabled`,
  'ssh_auth.absent': `fingerprint_hash_type`,
  'ssh_auth.manage': `fingerprint_hash_type`,
  'ssh_auth.present': `fingerprint_hash_type`,
  'user.absent': `local=False`,
  'user.present': `loginclass win_homedrive win_profile win_logonscript win_description nologinit=False
    password_lock local=False`,
  'virtualenv.managed': `distribute=False use_wheel=False clear=False extra_search_dir never_download
    pip_download pip_download_cache pip_exists_action no_use_wheel=False pip_cache_dir
    process_dependency_links=False pip=False symlinks upgrade`,
  'x509.certificate_managed': `path public_key_passphrase encoding=pem copypath prepend_cn=False serial_number not_before not_after
    pkcs12_passphrase pkcs12_encryption_compat=False pkcs12_friendlyname issuerAltName noCheck
    issuingDistributionPoint freshestCRL nsComment nsCertType algorithm
    follow_symlinks=True create=True attrs selinux tmp_dir tmp_ext encoding_errors=strict
    win_owner win_perms win_deny_perms win_inheritance=True win_perms_reset=False`,
  'x509.private_key_managed': `encoding=pem pkcs12_encryption_compat=False bits cipher text
    follow_symlinks=True create=True attrs selinux tmp_dir tmp_ext encoding_errors=strict
    win_owner win_perms win_deny_perms win_inheritance=True win_perms_reset=False`,
};

/** Arguments that Salt accepts on every step, in the same format. */
const EVERYWHERE = 'runas=root runas_password umask saltenv=base __env__=base';

const parsed = (text: string): ReadonlyMap<string, string> =>
  new Map(
    text.split(/\s+/).map((word) => {
      const [name = '', standard = 'None'] = word.split('=');
      return [name, standard];
    }),
  );

const PARAMETERS = new Map([
  ...COMPLETE.split(/\s+/).map((name) => [name, parsed(EVERYWHERE)] as const),
  ...Object.entries(UNSUPPORTED).map(([name, text]) => [name, parsed(`${text} ${EVERYWHERE}`)] as const),
]);

/** Returns the Salt arguments that tssh lacks, with their defaults. Undefined if neither table lists the function. */
export const unsupportedArgumentsOf = (called: string): ReadonlyMap<string, string> | undefined =>
  PARAMETERS.get(called);
