---
- name: Download {{ software_name }}
  ansible.builtin.get_url:
    url: "{{ software_urls[software_name] }}"
    checksum: "sha256:{{ software_recipes[software_name].sha256 }}"
    dest: "{{ software_source }}"
    mode: "0644"
    timeout: 60
  register: software_download
  until: software_download is succeeded
  retries: 2
  delay: 1
  when: software_name != 'kplab' and bundle is undefined

- name: Send the sources of {{ software_name }}
  ansible.builtin.copy:
    src: "{{ software_sources.path if software_name == 'kplab' else bundle.folder ~ '/sources/' ~ software_name }}"
    dest: "{{ software_source }}"
    mode: "0644"
  when: software_name == 'kplab' or bundle is defined
