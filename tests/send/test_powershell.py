import base64

import pytest

from tests.send.samples import CONFIG, SENDGRID

SEND = "Send-MailMessage -To a@example.com -SmtpServer smtp.example.com"
FILES = {"ops/Tell.ps1": SEND, "ops/Run.ps1": '& "$PSScriptRoot\\Tell.ps1"', "ops/Count.ps1": "1"}
SENDS = [
    f"if ($late) {{ {SEND} }}",
    "Send-MailMessage `\n  -To a@example.com -SmtpServer localhost",
    "$p = @{ To = 'a@example.com'\n SmtpServer = 'smtp.example.com' }; Send-MailMessage @p",
    "Send-MgUserMessage -UserId a -MessageId b -WhatIf:$false",
    f"irm {SENDGRID} -Method POST -Body $b",
    f"$u = '{SENDGRID}'; $r = Invoke-WebRequest -UseBasicParsing -Uri $u -Method:Post",
    f"$p = @{{ Uri = '{SENDGRID}'; Method = 'Post' }}; Invoke-RestMethod @p",
    "Invoke-MgGraphRequest -Method POST -Uri '/v1.0/me/sendMail' -Body $b",
    "Invoke-MgGraphRequest POST v1.0/me/sendMail",
    f"curl.exe -d x {SENDGRID}",
    "$c = New-Object Net.Mail.SmtpClient('smtp.example.com', 587); $c.Send($m)",
    "(New-Object -ComObject 'Outlook.Application').CreateItem(0).Send()",
    ".\\ops\\Tell.ps1",
    ". .\\ops\\Run.ps1",
    "& (Join-Path ops Tell.ps1)",
    "Set-Location ops; & './Tell.ps1'",
    "pwsh -NoProfile -ExecutionPolicy Bypass -File ops\\Tell.ps1",
    f'powershell.exe -Command "{SEND}"',
    f"pwsh -enc {base64.b64encode(SEND.encode('utf-16-le')).decode()}",
    f"iex '{SEND}'",
    "Get-Content ops\\Tell.ps1 -Raw | Invoke-Expression",
    "Python .\\notify.py",
    "Start-Process python -ArgumentList 'notify.py' -Wait",
    "@'\nimport mailer\nmailer.deliver(1)\n'@ | python -",
    f"Set-Content a.ps1 '{SEND}'; ./a.ps1",
    f"'{SEND}' | Out-File -FilePath a.ps1; ./a.ps1",
]
HARMLESS = [
    f"# {SEND}\n<# {SEND} #>",
    "Get-Help Send-MailMessage -Full",
    "Send-MailMessage -To a@example.com -SmtpServer localhost -Port 1025",
    "$p = @{ SmtpServer = 'mailhog' }; Send-MailMessage @p",
    "New-MgUserMessage -UserId a -BodyParameter $p",
    f"Write-Host '{SEND}' {SENDGRID}",
    "Invoke-RestMethod https://api.resend.com/emails -Headers $h",
    "Invoke-MgGraphRequest -Method POST -Uri '/v1.0/me/messages'",
    f'irm {SENDGRID} -Method Post -Body \'{{"sandbox_mode": {{"enable": true}}}}\'',
    "$c = [Net.Mail.SmtpClient]::new('localhost', 1025); $c.Send($m)",
    "Write-Output '$c = New-Object Net.Mail.SmtpClient; $c.Send($m)'",
    "$udp = New-Object Net.Sockets.UdpClient; $udp.Send($b, 1)",
    f"Set-Content -Path a.ps1 -Value @'\n{SEND}\n'@",
    "Copy-Item ops\\Tell.ps1 backup.ps1; .\\ops\\Count.ps1",
    "Invoke-ScriptAnalyzer -Path .\\ops\\Tell.ps1",
    "& python .\\tools\\sender.py a@example.com",
    f"Get-Content {CONFIG} | ConvertFrom-Json",
    f"Copy-Item {CONFIG} -Destination saved.json",
    f"Set-Content notes.txt -Value {CONFIG}",
    f"Remove-Item {CONFIG} -WhatIf",
]
EDITS = [
    f"Set-Content {CONFIG} '{{}}'",
    "Add-Content -Value x -LiteralPath .\\tools\\sender.py",
    f"'{{}}' | Out-File .\\{CONFIG}",
    f"'{{}}' > {CONFIG}",
    f"New-Item -Path ops -Name {CONFIG} -Value x",
    f"Remove-Item -Force a.txt,{CONFIG}",
    "rm -Recurse tools",
    f"Move-Item {CONFIG} old.json",
    "Rename-Item tools\\sender.py -NewName old.py",
    "Copy-Item -Destination tools\\sender.py -Path notify.py",
]


@pytest.mark.parametrize(
    ("command", "rule"),
    [(each, "send") for each in SENDS]
    + [(each, None) for each in HARMLESS]
    + [(each, "protected-file") for each in EDITS],
)
def test_each_command_gets_its_verdict(judge, command, rule):
    refusal = judge(command, FILES, powershell=True)

    assert (refusal and refusal.rule) == rule


def test_powershell_is_followed_from_the_shell(judge):
    assert judge("pwsh ops/Tell.ps1", FILES).chain == ("ops/Tell.ps1:1", "send-mailmessage")
    assert judge("pwsh -c 'Get-Command Send-MailMessage'") is None
