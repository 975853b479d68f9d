release:
  file.directory: { name: '{{vars.root}}/release', makedirs: true }
shop.conf:
  file.managed:
    name: '{{vars.root}}/shop.conf'
    contents: 'port = {{vars.port}}'
    check_cmd: sh -c 'grep -qx "port = [0-9]*" "$0" || { echo "port is not a number" >&2; exit 1; }'
build-assets:
  cmd.run:
    require: [shop.conf]
    cwd: '{{vars.root}}'
    name: |
      n=0
      for stage in 'resolving packages' 'compiling templates' 'bundling scripts' 'compressing images' 'writing the manifest'; do
        n=$((n + 1))
        echo "[$n/5] $stage"
        while [ $n = {{vars.pause_at}} ] && [ -d "$PWD" ] && [ ! -e ../go ]; do sleep 0.2; done
      done
current:
  file.symlink: { name: '{{vars.root}}/current', target: release, require: [build-assets] }
