---
- name: Install from the bundle
  vars:
    packages_archive: /var/cache/kplab-packages.tar
  block:
    - name: Send the bundle's packages
      ansible.builtin.copy:
        src: "{{ bundle.folder }}/packages.tar"
        dest: "{{ packages_archive }}"
        mode: "0600"

    - name: Install the bundle's packages
      install_bundled:
        family: "{{ ansible_facts.os_family }}"
        names: "{{ packages_status.missing }}"
        archive: "{{ packages_archive }}"
        gpgcheck: "{{ kplab_gpgcheck }}"
  always:
    - name: Remove the board's copy
      ansible.builtin.file:
        path: "{{ packages_archive }}"
        state: absent
