#!/bin/sh
# To .NET on Linux, C:/scratch is a relative path. So the drive is a folder named C: where PowerShell starts.
mkdir -p /srv/windows/C:/Users/admin /srv/windows/C:/Windows/System32/drivers/etc
cat >/usr/local/bin/powershell.exe <<'SCRIPT'
#!/bin/sh
cd /srv/windows || exit
export SystemRoot='C:\Windows' USERPROFILE='C:\Users\admin' LOCALAPPDATA='C:\Users\admin\AppData\Local'
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
exec /opt/powershell/pwsh "$@"
SCRIPT

# Only on Linux has PowerShell an "exec".
cat >/usr/local/bin/powershell-login <<'SCRIPT'
#!/bin/sh
exec powershell.exe -NoProfile -Command "Remove-Item Function:exec; $2"
SCRIPT
chmod 755 /usr/local/bin/powershell.exe /usr/local/bin/powershell-login

useradd --create-home --shell /bin/sh --password '*' admin
useradd --create-home --shell /usr/local/bin/powershell-login --password '*' --non-unique --uid "$(id -u admin)" psadmin
chown -R admin /srv/windows
