#!/bin/sh
cat >/etc/windows.env <<'SCRIPT'
export HOME=/home/admin USER=admin WINEPREFIX=/home/admin/wine WINEDEBUG=-all WINEPATH='C:\PowerShell' LANG=C.UTF-8
export WINEDLLOVERRIDES='mshtml=;winemenubuilder.exe=' POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
cd /home/admin/wine/drive_c/users/admin 2>/dev/null || :
SCRIPT

cat >/usr/local/bin/windows-boot <<'SCRIPT'
#!/bin/sh
. /etc/windows.env
exec </dev/null >/dev/null 2>&1
wineserver --persistent && wine cmd /c exit
SCRIPT

# Under Wine, PowerShell prints nothing without a console, so script(1) lends it a terminal as its stderr.
cat >/usr/local/bin/windows-login <<'SCRIPT'
#!/bin/sh
[ "$USER" = admin ] && login='cmd.exe /c' || login='pwsh.exe -c'
. /etc/windows.env
export SHELL=/bin/sh SSH_COMMAND="$2"
exec script --quiet --return --command "wine $login \"\$SSH_COMMAND\" <&3 >&4 3<&- 4>&-" /dev/null 3<&0 4>&1 </dev/null >&2
SCRIPT
chmod 755 /usr/local/bin/windows-boot /usr/local/bin/windows-login

useradd --create-home --shell /usr/local/bin/windows-login --password '*' admin
useradd --create-home --shell /usr/local/bin/windows-login --password '*' --non-unique --uid "$(id -u admin)" psadmin
su admin -s /bin/sh -c '. /etc/windows.env && WINEDLLOVERRIDES="mscoree,mshtml=" wineboot --init &&
  wine winecfg -v win10 && wineserver --wait'
ln -s /opt/powershell /home/admin/wine/drive_c/PowerShell
mkdir -p /srv/windows
ln -s /home/admin/wine/drive_c /srv/windows/C:
