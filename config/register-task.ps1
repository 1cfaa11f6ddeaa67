# Registers a nightly scan with Windows Task Scheduler. Run it once, as an administrator.
#
# A scheduled task has no mapped drives, so the settings must name shares by UNC path:
#   sources = ['\\server\share']
#   publish = '\\server\share\Duplicates'
# The task signs in with a password, because only then may it reach the network.
param(
    [string]$Dedup = 'C:\dedup\.venv\Scripts\dedup.exe',
    [string]$Config = 'C:\dedup\dedup.toml',
    [string]$At = '01:30'
)
$ErrorActionPreference = 'Stop'

$account = Get-Credential -Message 'The account that scans. It must be able to read the shares.'
$action = New-ScheduledTaskAction -Execute $Dedup -WorkingDirectory (Split-Path $Config) `
    -Argument "scan --config `"$Config`" --stop-after 5h"
$trigger = New-ScheduledTaskTrigger -Daily -At $At
$settings = New-ScheduledTaskSettingsSet -StartWhenAvailable -MultipleInstances IgnoreNew `
    -ExecutionTimeLimit (New-TimeSpan -Hours 12)

Register-ScheduledTask -TaskName 'dedup' -Description 'Find duplicate documents' -Force `
    -Action $action -Trigger $trigger -Settings $settings `
    -User $account.UserName -Password $account.GetNetworkCredential().Password
