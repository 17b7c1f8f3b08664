---
- name: Look for factory boards
  plan_enrolment:
  register: enroll_plan

- name: List them
  ansible.builtin.debug:
    msg: "{{ lookup('template', 'found.j2').splitlines() }}"

- name: Stop where there is nothing to do
  ansible.builtin.meta: end_play
  when: enroll_plan.seats | length == 0 or ansible_check_mode

- name: Ask
  ansible.builtin.import_role:
    name: confirm
  vars:
    confirm_question: Log in to these boards, and give them these names and addresses?

# A name that is given out again, after its board's line was deleted, must not keep that board's key.
- name: Forget old host keys of the new names
  ansible.builtin.lineinfile:
    path: "{{ enroll_plan.inventory.known_hosts }}"
    regexp: "^({{ enroll_plan.seats | selectattr('new') | map(attribute='name') | join('|') }}) "
    state: absent

# Before any board is changed, so that an interrupted run leaves no board that the inventory does not know.
- name: Write the inventory  # noqa: risky-file-permissions (it keeps those that it has)
  ansible.builtin.copy:
    src: "{{ enroll_plan.draft }}"
    dest: "{{ enroll_plan.inventory.path }}"
    follow: true
  diff: false

- name: Read it again
  ansible.builtin.meta: refresh_inventory
