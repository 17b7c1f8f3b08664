---
bundle_path: "{{ [checkout, kplab_bundle | default('kplab-bundle.zip', true) | expanduser] | path_join }}"
