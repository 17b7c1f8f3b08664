---
- name: Look in the PC's cache for {{ software_name }}
  cached_build:
    path: "{{ software_cached }}"
  register: software_cache

- name: Make the folders for {{ software_name }}
  ansible.builtin.file:
    path: "{{ item.path }}"
    owner: "{{ item.owner | default(omit, true) }}"
    state: directory
    mode: "0755"
  loop:
    - {path: "{{ kplab_prefix }}"}
    - {path: "{{ software_work }}", owner: "{{ kplab_login_user if 'boards' in group_names else '' }}"}
  loop_control:
    label: "{{ item.path }}"

- name: Build on the first of the boards that can share the result
  when: not software_cache.present and inventory_hostname == software_sharers[0].host
  become: false
  block:
    - name: Send the build script for {{ software_name }}
      ansible.builtin.copy:
        src: "{{ item }}"
        dest: "{{ software_work }}/"
        mode: "0755"
      loop: "{{ ['build.sh'] + (['blas_check.c'] if software_name == 'openblas' else []) }}"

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
      when: software_name in software_urls

    - name: Send kplab's sources
      ansible.builtin.copy:
        src: "{{ software_sources.path }}"
        dest: "{{ software_source }}"
        mode: "0644"
      when: software_name == 'kplab'

    - name: Build, which may take many minutes, {{ software_name }}
      ansible.builtin.command:
        argv: "{{ [software_work ~ '/build.sh', software_name, software_source, kplab_prefix, software_archive]
          + software_recipes[software_name].flags }}"
        creates: "{{ software_archive }}"

    - name: Keep in the PC's cache {{ software_name }}
      ansible.builtin.fetch:
        src: "{{ software_archive }}"
        dest: "{{ software_cached }}"
        flat: true

- name: Install on the boards that lack it
  when: not software_build.installed
  block:
    - name: Send {{ software_name }}
      ansible.builtin.copy:
        src: "{{ software_cached }}"
        dest: "{{ software_archive }}"
        mode: "0644"
      become: false

    - name: Install {{ software_name }}
      install_build:
        name: "{{ software_name }}"
        id: "{{ software_build.id }}"
        archive: "{{ software_archive }}"
        prefix: "{{ kplab_prefix }}"
