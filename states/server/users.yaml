# Each of vars.admins gets an account, with sudo. In the inventory:
#   vars:
#     admins:
#       LOGIN: { key: ssh-ed25519 AAAA... }
#     former_admins: [LOGIN]
sudo: pkg.installed

admins: group.present

/etc/sudoers.d/admins:
  file.managed:
    contents: '%admins ALL=(ALL:ALL) NOPASSWD: ALL'
    mode: 440
    check_cmd: /usr/sbin/visudo -c -f
    require: [sudo, admins]

{{#if vars.admins}}
{{#each vars.admins}}
admin-{{@key}}:
  user.present:
    name: '{{@key}}'
    shell: /bin/bash
    groups: [admins]
    remove_groups: false
    require: [admins]
  ssh_auth.present:
    name: '{{this.key}}'
    user: '{{@key}}'
    require: [{ user: 'admin-{{@key}}' }]
{{/each}}
{{/if}}

{{#if vars.former_admins}}
former-admins:
  user.absent:
    names: '{{vars.former_admins}}'
{{/if}}
