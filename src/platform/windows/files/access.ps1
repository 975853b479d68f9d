# Access control lists (ACLs). PowerShell 5.1 has them as methods of the file, and later versions in the class
# FileSystemAclExtensions.

# Returns the DirectoryInfo or FileInfo of a path.
function Get-Info([string]$file) {
  if ([IO.Directory]::Exists($file)) { [IO.DirectoryInfo]::new($file) } else { [IO.FileInfo]::new($file) }
}

# Returns those sections of a path's security descriptor.
function Get-Security([string]$file, [Security.AccessControl.AccessControlSections]$sections) {
  $info = Get-Info $file
  if ($t.isCore) { [IO.FileSystemAclExtensions]::GetAccessControl($info, $sections) }
  else { $info.GetAccessControl($sections) }
}

# Replaces a path's ACL with one given in SDDL.
function Set-Access([string]$file, [string]$sddl) {
  $info = Get-Info $file
  $security = if ($info -is [IO.FileInfo]) { [Security.AccessControl.FileSecurity]::new() }
  else { [Security.AccessControl.DirectorySecurity]::new() }
  $security.SetSecurityDescriptorSddlForm($sddl, 'Access')
  if ($t.isCore) { [IO.FileSystemAclExtensions]::SetAccessControl($info, $security) }
  else { $info.SetAccessControl($security) }
}

# Copies the ACL if it does not inherit from its directory. Such a file was meant to be private, so its copies
# are too.
function Copy-Protection([string]$from, [string]$to) {
  if (-not $t.onWindows) { return }
  $security = Get-Security $from Access
  if ($security.AreAccessRulesProtected) { Set-Access $to $security.GetSecurityDescriptorSddlForm('Access') }
}

# Returns the SIDs of SYSTEM, the administrators and this login.
function Get-Trusted { 'S-1-5-18', 'S-1-5-32-544', [Security.Principal.WindowsIdentity]::GetCurrent().User.Value }

# Whether the folder is not a link, and has a trusted owner.
function Test-Ours([string]$folder) {
  if (Test-Attribute (Get-Attributes $folder) ReparsePoint) { return $false }
  -not $t.onWindows -or
    (Get-Security $folder Owner).GetOwner([Security.Principal.SecurityIdentifier]).Value -in (Get-Trusted)
}

# Gives only the trusted SIDs access to the folder.
function Protect-Folder([string]$folder) {
  if (-not $t.onWindows) { return }
  $rules = foreach ($sid in Get-Trusted) { "(A;OICI;FA;;;$sid)" }
  Set-Access $folder "D:P$(-join $rules)"
}
