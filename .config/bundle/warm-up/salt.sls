{% set root = pillar['root'] ~ '/warm-up' %}
{% for name in ['one', 'two'] if grains.id %}
{{ root }}/{{ name | lower }}:
  file.managed:
    - source: salt://warm-up/page.jinja
    - template: jinja
    - context:
        name: {{ salt['pillar.get']('name', name) }}
{% endfor %}
