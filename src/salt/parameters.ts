/** Functions that take all of Salt's arguments. */
const COMPLETE = `alias.absent alternatives.auto file.absent file.exists file.missing locale.present
  locale.system service.disabled service.enabled test.nop`;

/** The arguments that Salt acts on and tssh lacks. One that is None, or has the default after its `=`, does no harm. */
const LACKING: Readonly<Record<string, string>> = {
  'alias.present': `target`,
  'alternatives.install': `link path priority`,
  'alternatives.remove': `path`,
  'alternatives.set': `path`,
  'archive.extracted': `source source_hash source_hash_name source_hash_update=False
    skip_files_list_verify=False skip_verify=False password options list_options
    force=False overwrite=False clean=False clean_parent=False user group if_missing
    trim_output=False use_cmd_unzip extract_perms=True enforce_toplevel=True
    enforce_ownership_on archive_format use_etag=False keep_source=True keep=True`,
  'cmd.run': `cwd root runas shell env prepend_path stateful=False hide_output=False
    ignore_timeout=False success_retcodes success_stdout success_stderr umask stdin
    stdin_raw_newlines=False group password bg=False template python_shell=True
    clean_env=False reset_system_locale=True ignore_retcode=False rstrip=True
    encoded_cmd=False output_encoding windows_codepage quiet=False`,
  'cmd.script': `source template cwd runas password shell env stateful=False hide_output=False
    defaults context success_retcodes success_stdout success_stderr args umask stdin
    group bg=False`,
  'cmd.wait': `cwd root runas shell env prepend_path stateful=False hide_output=False
    ignore_timeout=False success_retcodes success_stdout success_stderr umask stdin
    stdin_raw_newlines=False group password bg=False template python_shell=True
    clean_env=False reset_system_locale=True ignore_retcode=False rstrip=True
    encoded_cmd=False output_encoding windows_codepage quiet=False`,
  'cmd.watch': `cwd root runas shell env prepend_path stateful=False hide_output=False
    ignore_timeout=False success_retcodes success_stdout success_stderr umask stdin
    stdin_raw_newlines=False group password bg=False template python_shell=True
    clean_env=False reset_system_locale=True ignore_retcode=False rstrip=True
    encoded_cmd=False output_encoding windows_codepage quiet=False`,
  'cmd.wait_script': `source template cwd runas password shell env stateful=False hide_output=False
    defaults context success_retcodes success_stdout success_stderr args umask stdin
    group bg=False`,
  'cron.absent': `user identifier special`,
  'cron.env_absent': `user`,
  'cron.env_present': `value user`,
  'cron.file': `source_hash source_hash_name user template context replace=True defaults backup`,
  'cron.present': `user minute hour daymonth month dayweek comment commented=False identifier special`,
  'debconf.set': `data`,
  'file.append': `text makedirs=False source source_hash template=jinja sources source_hashes defaults
    context ignore_whitespace=True`,
  'file.blockreplace': `marker_start marker_end source source_hash template=jinja sources source_hashes
    defaults context content append_if_not_found=False prepend_if_not_found=False backup
    show_changes=True append_newline insert_before_match insert_after_match`,
  'file.comment': `regex char backup ignore_missing=False`,
  'file.copy': `source force=False makedirs=False preserve=False user group mode dir_mode
    subdir=False`,
  'file.directory': `user group recurse max_depth dir_mode file_mode mode makedirs=False clean=False
    exclude_pat follow_symlinks=False force=False backupname allow_symlink=True
    children_only=False win_owner win_perms win_deny_perms win_inheritance=True
    win_perms_reset=False`,
  'file.keyvalue': `key value key_values separator append_if_not_found=False prepend_if_not_found=False
    search_only=False show_changes=True ignore_if_missing=False count uncomment
    key_ignore_case=False value_ignore_case=False create_if_missing=False`,
  'file.line': `content match mode location before after show_changes=True backup=False quiet=False
    indent=True create=False user group file_mode`,
  'file.managed': `source source_hash source_hash_name keep_source=True user group mode attrs template
    makedirs=False dir_mode context replace=True defaults backup show_changes=True
    show_diff=True create=True contents tmp_dir tmp_ext contents_pillar contents_grains
    contents_newline=True contents_delimiter=: encoding encoding_errors=strict
    allow_empty=True follow_symlinks=True check_cmd skip_verify=False selinux win_owner
    win_perms win_deny_perms win_inheritance=True win_perms_reset=False verify_ssl=True
    use_etag=False`,
  'file.prepend': `text makedirs=False source source_hash template=jinja sources source_hashes defaults
    context header`,
  'file.recurse': `source keep_source=True clean=False user group dir_mode file_mode sym_mode template
    context replace=True defaults include_empty=False backup include_pat exclude_pat
    maxdepth keep_symlinks=False force_symlinks=False win_owner win_perms win_deny_perms
    win_inheritance=True show_changes=True`,
  'file.rename': `source force=False makedirs=False`,
  'file.replace': `pattern repl count flags bufsize append_if_not_found=False
    prepend_if_not_found=False not_found_content backup show_changes=True
    ignore_if_missing=False backslash_literal=False`,
  'file.serialize': `dataset dataset_pillar user group mode backup makedirs=False show_changes=True
    create=True merge_if_exists=False encoding encoding_errors=strict serializer
    formatter serializer_opts deserializer_opts`,
  'file.symlink': `target force=False backupname makedirs=False user group mode win_owner win_perms
    win_deny_perms win_inheritance atomic=False disallow_copy_and_unlink=False
    inherit_user_and_group=False`,
  'file.touch': `atime mtime makedirs=False`,
  'file.uncomment': `regex char backup`,
  'git.cloned': `target branch user password identity https_user https_pass output_encoding`,
  'git.config_set': `value multivar repo user password global=False output_encoding`,
  'git.config_unset': `value_regex repo user password global=False all=False output_encoding`,
  'git.latest': `rev target branch user password update_head=True force_checkout=False
    force_clone=False force_fetch=False force_reset=False submodules=False bare=False
    mirror=False remote=origin fetch_tags=True sync_tags=True depth identity https_user
    https_pass refspec_branch=* refspec_tag=* output_encoding`,
  'group.absent': `local=False`,
  'group.present': `gid system=False addusers delusers members non_unique=False local=False`,
  'host.absent': `ip`,
  'host.only': `hostnames`,
  'host.present': `ip comment clean=False`,
  'ini.options_absent': `sections separator`,
  'ini.options_present': `sections separator strict=False encoding no_spaces=False`,
  'ini.sections_absent': `sections separator`,
  'ini.sections_present': `sections separator`,
  'kmod.absent': `persist=False comment=True mods`,
  'kmod.present': `persist=False mods`,
  'pip.installed': `pkgs pip_bin requirements bin_env use_wheel=False no_use_wheel=False log proxy repo
    editable find_links index_url extra_index_url no_index=False mirrors build target
    download download_cache source upgrade=False force_reinstall=False
    ignore_installed=False exists_action no_deps=False no_install=False
    no_download=False install_options global_options user cwd pre_releases=False cert
    allow_all_external=False allow_external allow_unverified
    process_dependency_links=False env_vars trusted_host no_cache_dir=False cache_dir
    no_binary extra_args`,
  'pip.removed': `requirements bin_env log proxy user cwd`,
  'pkg.installed': `version refresh fromrepo repo skip_verify=False skip_suggestions=False pkgs sources
    allow_updates=False pkg_verify=False normalize=True ignore_epoch reinstall=False
    update_holds=False hold install_recommends=True only_upgrade=False cache_valid_time
    force_yes=False force_conf_new=False debconf downloadonly=False download_only=False
    enablerepo disablerepo disableexcludes setopt resolve_capabilities=False
    no_recommends=False allow_vendor_change=False env report_reboot_exit_codes=True
    extra_install_flags`,
  'pkg.latest': `version refresh fromrepo repo skip_verify=False skip_suggestions=False pkgs sources
    allow_updates=False pkg_verify=False normalize=True ignore_epoch reinstall=False
    update_holds=False hold install_recommends=True only_upgrade=False cache_valid_time
    force_yes=False force_conf_new=False debconf downloadonly=False download_only=False
    enablerepo disablerepo disableexcludes setopt resolve_capabilities=False
    no_recommends=False allow_vendor_change=False env report_reboot_exit_codes=True
    extra_install_flags watch_flags=True`,
  'pkg.held': `version pkgs replace=False`,
  'pkg.unheld': `version pkgs all=False`,
  'pkg.purged': `version pkgs normalize=True ignore_epoch`,
  'pkg.removed': `version pkgs normalize=True ignore_epoch`,
  'pkg.uptodate': `refresh=False pkgs cache_valid_time dist_upgrade=False fromrepo force_conf_new=False
    download_only=False skip_verify=False enablerepo disablerepo exclude`,
  'pkgrepo.absent': `ppa ppa_auth copr keyid keyid_ppa=False`,
  'pkgrepo.managed': `ppa ppa_auth copr aptkey=True humanname baseurl mirrorlist metalink comments
    enabled=True disabled=False architectures comps file dist keyid keyserver key_url
    key_text consolidate=False clean_file=False refresh=True refresh_db=True signedby
    gpgkey gpgcheck repo_gpgcheck gpgautoimport priority exclude includepkgs sslverify
    sslcacert sslclientcert sslclientkey failovermethod metadata_expire module_hotfixes
    skip_if_unavailable cost proxy username password type autorefresh keeppackages
    enabled_metadata`,
  'service.dead': `enable sig init_delay no_block=False`,
  'service.masked': `runtime=False`,
  'service.running': `enable sig init_delay no_block=False unmask=False unmask_runtime=False reload=False
    full_restart=False force=False with_deps=False with_parents=False`,
  'service.unmasked': `runtime=False`,
  'ssh_auth.absent': `user enc comment source options config fingerprint_hash_type`,
  'ssh_auth.present': `user enc comment source options config fingerprint_hash_type`,
  'ssh_known_hosts.absent': `user config`,
  'ssh_known_hosts.present': `user fingerprint key port enc config hash_known_hosts=True fingerprint_hash_type`,
  'sysctl.present': `value config`,
  'test.check_pillar': `present boolean integer string listing dictionary verbose=False`,
  'test.configurable_test_state': `changes result comment warnings`,
  'test.fail_with_changes': `comment`,
  'test.fail_without_changes': `comment`,
  'test.show_notification': `text`,
  'test.succeed_with_changes': `comment`,
  'test.succeed_without_changes': `comment`,
  'timezone.system': `utc=True`,
  'user.absent': `purge=False force=False local=False`,
  'user.present': `uid gid usergroup groups optional_groups remove_groups=True home createhome=True
    password hash_password=False enforce_password=True empty_password=False shell
    unique=True system=False fullname roomnumber workphone homephone other loginclass
    date mindays maxdays inactdays warndays expire win_homedrive win_profile
    win_logonscript win_description nologinit=False allow_uid_change=False
    allow_gid_change=False password_lock gid_from_name=False local=False`,
};

/** Salt takes these on any step. */
const EVERYWHERE = 'runas runas_password umask saltenv=base __env__=base';

const parsed = (text: string): ReadonlyMap<string, string> =>
  new Map(
    text.split(/\s+/).map((word) => {
      const [name = '', standard = 'None'] = word.split('=');
      return [name, standard];
    }),
  );

const PARAMETERS = new Map([
  ...COMPLETE.split(/\s+/).map((name) => [name, parsed(EVERYWHERE)] as const),
  ...Object.entries(LACKING).map(([name, text]) => [name, parsed(`${text} ${EVERYWHERE}`)] as const),
]);

/** Undefined for a function of which it is not known what Salt would ignore. */
export const parametersOf = (called: string): ReadonlyMap<string, string> | undefined =>
  PARAMETERS.get(called);
