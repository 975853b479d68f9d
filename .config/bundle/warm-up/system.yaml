# The build only does a dry run of this, because a demo host's users and packages are the builder's.
root:
  user.present: []
coreutils:
  pkg.installed: []
