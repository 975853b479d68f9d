# The build applies this to a demo host, so every step must stay below vars.root.
'{{vars.root}}/warm-up':
  file.directory:
    - mode: '755'
    - makedirs: true
'{{vars.root}}/warm-up/rendered':
  file.managed:
    - source: warm-up/page.hbs
    - mode: '644'
    - context: { items: [one, two] }
'{{vars.root}}/warm-up/copied':
  file.managed:
    - source: warm-up/page.txt
'{{vars.root}}/warm-up/written':
  file.managed:
    - contents: text
'{{vars.root}}/warm-up/lines':
  file.append:
    - text: line
'{{vars.root}}/warm-up/link':
  file.symlink:
    - target: copied
guarded:
  cmd.run:
    - name: 'true'
    - unless: 'true'
    - creates: '{{vars.root}}/warm-up/none'
reacts:
  cmd.run:
    - name: 'true'
    - onchanges:
        - file: '{{vars.root}}/warm-up/rendered'
