---
# Exit statuses of firewall-cmd.
firewall_not_installed: 2
firewall_not_running: 252
