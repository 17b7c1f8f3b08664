---
# One question for all boards. Without a terminal there is no answer, which counts as no.
- name: Ask before going on
  ansible.builtin.pause:
    prompt: "{{ confirm_question }} Type yes to go on"
  register: confirm_answer
  run_once: true  # noqa: run-once[task]
  when: not kplab_yes | bool

- name: Stop without a yes
  ansible.builtin.fail:
    msg: Nothing was changed. To go on, answer yes, or add -e kplab_yes=true.
  when: not kplab_yes | bool and confirm_answer.user_input | default('') | trim | lower not in ['y', 'yes']
