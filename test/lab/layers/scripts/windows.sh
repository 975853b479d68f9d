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
login='cmd.exe /c' SSH_COMMAND=$2
[ "$USER" = admin ] || login='pwsh.exe -c' SSH_COMMAND="C:/enter-job.ps1; $2"
. /etc/windows.env
export SHELL=/bin/sh SSH_COMMAND
exec script --quiet --return --command "wine $login \"\$SSH_COMMAND\" <&3 >&4 3<&- 4>&-" /dev/null 3<&0 4>&1 </dev/null >&2
SCRIPT
chmod 755 /usr/local/bin/windows-boot /usr/local/bin/windows-login

useradd --create-home --shell /usr/local/bin/windows-login --password '*' admin
useradd --create-home --shell /usr/local/bin/windows-login --password '*' --non-unique --uid "$(id -u admin)" psadmin
su admin -s /bin/sh -c '. /etc/windows.env && WINEDLLOVERRIDES="mscoree,mshtml=" wineboot --init &&
  wine winecfg -v win10 && wineserver --wait'

# As OpenSSH for Windows does: all that a login starts ends with its shell, unless it has broken away.
cat >/home/admin/wine/drive_c/enter-job.ps1 <<'SCRIPT'
$kernel = Add-Type -Namespace Lab -Name Kernel -PassThru -MemberDefinition '
  [DllImport("kernel32")] public static extern IntPtr CreateJobObjectW(IntPtr security, IntPtr name);
  [DllImport("kernel32")] public static extern bool SetInformationJobObject(IntPtr job, int kind, int[] limits, int size);
  [DllImport("kernel32")] public static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);'
$extendedLimits, $killOnClose, $breakawayOk = 9, 0x2000, 0x800
$limits = [int[]]::new(36)
$limits[4] = $killOnClose -bor $breakawayOk
$job = $kernel::CreateJobObjectW(0, 0)
$null = $kernel::SetInformationJobObject($job, $extendedLimits, $limits, 144), $kernel::AssignProcessToJobObject($job, -1)
SCRIPT
ln -s /opt/powershell /home/admin/wine/drive_c/PowerShell
mkdir -p /srv/windows
ln -s /home/admin/wine/drive_c /srv/windows/C:
