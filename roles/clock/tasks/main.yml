---
# A board without a battery starts in the past, which breaks TLS, signatures and make.
- name: Read the clock
  ansible.builtin.shell: date +%s; timedatectl show --property=NTPSynchronized --value || true
  register: clock_reading
  changed_when: false
  check_mode: false

# A board that has the time from NTP knows better than the PC.
- name: Set a clock that is more than ten minutes off
  ansible.builtin.shell: date --set=@{{ now().timestamp() | int }} && { hwclock --systohc || true; }
  changed_when: true
  when:
    - (clock_reading.stdout_lines[0] | int - now().timestamp()) | abs > 600
    - "'yes' not in clock_reading.stdout_lines"
