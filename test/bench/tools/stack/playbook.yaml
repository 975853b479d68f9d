# The stack of docs/guides/stack.md, for Ansible. The benchmark puts the guide's shop.pl beside it.
# It gathers no facts, and all hosts install their packages at the same time, in one task.
- name: Packages and firewall
  hosts: all
  become: true
  gather_facts: false
  vars:
    role: "{{ inventory_hostname | regex_replace('[0-9]+$') }}"
    # The Python libraries are for Ansible's modules.
    packages:
      db: [nftables, postgresql, python3-psycopg2, python3-cryptography]
      web: [nftables, postgresql-client-15, perl, curl]
      lb: [nftables, openssl, nginx, python3-cryptography]
    open:
      db: { port: 5432, from: [web1, web2] }
      web: { port: 8080, from: [lb1] }
      lb: { port: 443 }
  tasks:
    - apt: { name: '{{ packages[role] }}', cache_valid_time: 3600 }
    - template: { src: nftables.conf.j2, dest: /etc/nftables.conf, mode: '0755' }
      register: rules
    - systemd:
        name: nftables
        enabled: true
        state: "{{ 'restarted' if rules is changed else 'started' }}"

- name: Database and authority
  hosts: db1
  become: true
  gather_facts: false
  tasks:
    - copy:
        {
          content: "listen_addresses = '*'\n",
          dest: /etc/postgresql/15/main/conf.d/listen.conf,
          mode: '0644',
        }
      register: listen
    - template: { src: pg_hba.conf.j2, dest: /etc/postgresql/15/main/pg_hba.conf }
      register: access
    - systemd:
        name: postgresql@15-main
        state: "{{ 'restarted' if listen is changed or access is changed else 'started' }}"
    - shell:
        cmd: umask 077; od -An -N16 -tx1 /dev/urandom | tr -d ' ' >/root/shop.password
        creates: /root/shop.password
    - slurp: { src: /root/shop.password }
      register: password
      no_log: true
    - community.postgresql.postgresql_user:
        { name: shop, password: '{{ password.content | b64decode | trim }}' }
      become_user: postgres
    - community.postgresql.postgresql_db: { name: shop, owner: shop }
      become_user: postgres
    - community.crypto.openssl_privatekey: { path: /etc/ssl/private/shop-ca.key, type: ECC, curve: secp256r1 }
    - community.crypto.openssl_csr_pipe:
        privatekey_path: /etc/ssl/private/shop-ca.key
        common_name: Shop authority
        use_common_name_for_san: false
        basic_constraints: ['CA:TRUE']
        basic_constraints_critical: true
        key_usage: [keyCertSign]
        key_usage_critical: true
      register: request
      changed_when: false
    - community.crypto.x509_certificate:
        path: /etc/ssl/shop-ca.crt
        csr_content: '{{ request.csr }}'
        privatekey_path: /etc/ssl/private/shop-ca.key
        provider: selfsigned
        selfsigned_not_after: +3650d

- name: Application
  hosts: web*
  become: true
  gather_facts: false
  tasks:
    - copy: { src: shop.pl, dest: /srv/shop/, mode: '0644' }
      register: program
    - copy:
        dest: /etc/systemd/system/shop.service
        mode: '0644'
        content: |
          [Service]
          ExecStart=/usr/bin/perl /srv/shop/shop.pl
          EnvironmentFile=/etc/shop.env
          User=www-data
          [Install]
          WantedBy=multi-user.target
      register: unit
    - copy:
        dest: /etc/shop.env
        mode: '0600'
        content: |
          NODE={{ inventory_hostname }}
          PGHOST={{ hostvars.db1.ansible_host }}
          PGUSER=shop
          PGPASSWORD={{ hostvars.db1.password.content | b64decode | trim }}
      register: settings
      no_log: true
    - systemd:
        name: shop
        enabled: true
        daemon_reload: '{{ unit is changed }}'
        state: "{{ 'restarted' if program is changed or unit is changed or settings is changed else 'started' }}"
    - uri: { url: 'http://127.0.0.1:8080/' }
      register: health
      until: health.status == 200
      retries: 30
      delay: 1

- name: Proxy
  hosts: lb1
  become: true
  gather_facts: false
  tasks:
    - community.crypto.openssl_privatekey: { path: /etc/ssl/private/shop.key, type: ECC, curve: secp256r1 }
    - community.crypto.openssl_csr_pipe:
        privatekey_path: /etc/ssl/private/shop.key
        common_name: shop.example.org
        extended_key_usage: [serverAuth]
      register: request
      changed_when: false
    - slurp: { src: /etc/ssl/shop.crt }
      register: current
      failed_when: false
    - community.crypto.x509_certificate_info: { path: /etc/ssl/shop.crt, valid_at: { later: +30d } }
      register: lifetime
      when: current.content is defined
    - community.crypto.x509_certificate_pipe:
        content: '{{ current.content | b64decode if current.content is defined else omit }}'
        force: '{{ not lifetime.valid_at.later | default(true) }}'
        csr_content: '{{ request.csr }}'
        provider: ownca
        ownca_path: /etc/ssl/shop-ca.crt
        ownca_privatekey_path: /etc/ssl/private/shop-ca.key
        ownca_not_after: +90d
      delegate_to: db1
      register: signed
    - copy: { content: '{{ signed.certificate }}', dest: /etc/ssl/shop.crt, mode: '0644' }
      when: signed is changed
    - template: { src: site.conf.j2, dest: /etc/nginx/sites-available/default, mode: '0644' }
      register: site
    - systemd:
        name: nginx
        enabled: true
        state: "{{ 'reloaded' if site is changed or signed is changed else 'started' }}"
