# Access control lists. .NET has moved them from the file's own methods to a class beside it.

function Get-Info([string]$file) {
  if ([IO.Directory]::Exists($file)) { [IO.DirectoryInfo]::new($file) } else { [IO.FileInfo]::new($file) }
}

function Get-Security([string]$file, [Security.AccessControl.AccessControlSections]$sections) {
  $info = Get-Info $file
  if ($PSVersionTable.PSVersion.Major -lt 6) { $info.GetAccessControl($sections) }
  else { [IO.FileSystemAclExtensions]::GetAccessControl($info, $sections) }
}

function Set-Access([string]$file, [string]$sddl) {
  $info = Get-Info $file
  $security = if ($info -is [IO.FileInfo]) { [Security.AccessControl.FileSecurity]::new() }
  else { [Security.AccessControl.DirectorySecurity]::new() }
  $security.SetSecurityDescriptorSddlForm($sddl, 'Access')
  if ($PSVersionTable.PSVersion.Major -lt 6) { $info.SetAccessControl($security) }
  else { [IO.FileSystemAclExtensions]::SetAccessControl($info, $security) }
}

# What is cut off from its directory's permissions was meant to be private, and so are its copies.
function Copy-Protection([string]$from, [string]$to) {
  if (-not $t.onWindows) { return }
  $security = Get-Security $from Access
  if ($security.AreAccessRulesProtected) { Set-Access $to $security.GetSecurityDescriptorSddlForm('Access') }
}

# SYSTEM, the administrators, and this login.
function Get-Trusted { 'S-1-5-18', 'S-1-5-32-544', [Security.Principal.WindowsIdentity]::GetCurrent().User.Value }

function Test-Ours([string]$folder) {
  if (Test-Attribute (Get-Attributes $folder) ReparsePoint) { return $false }
  -not $t.onWindows -or
    (Get-Security $folder Owner).GetOwner([Security.Principal.SecurityIdentifier]).Value -in (Get-Trusted)
}

function Protect-Folder([string]$folder) {
  if (-not $t.onWindows) { return }
  $rules = foreach ($sid in Get-Trusted) { "(A;OICI;FA;;;$sid)" }
  Set-Access $folder "D:P$(-join $rules)"
}
