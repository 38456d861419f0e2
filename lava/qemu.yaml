# Boots pebscheck on the machine model of a two-socket Sapphire Rapids. This is not a hardware result.
# `pebscheck-qemu --machine NAME` shows another machine's arguments with --verbose, and its settings with
# --print-settings. The worker needs the QEMU that the model supports (docs/model.md).
job_name: pebscheck-model
device_type: qemu
priority: medium
visibility: public

context:
  arch: amd64
  no_kvm: true
  netdevice: user,restrict=on
  memory: 2048
  extra_options:
    - -accel tcg -icount shift=0,sleep=off -machine q35 -cpu max,vendor=GenuineIntel,la57=off,cx16=off -no-reboot
    - -smp 1,maxcpus=133,sockets=1,cores=133,threads=1
    - -device max-x86_64-cpu,apic-id=1 -device max-x86_64-cpu,apic-id=2 -device max-x86_64-cpu,apic-id=4
    - -device max-x86_64-cpu,apic-id=128 -device max-x86_64-cpu,apic-id=129
    - -device max-x86_64-cpu,apic-id=130 -device max-x86_64-cpu,apic-id=132
    - -object memory-backend-ram,id=node0,size=1G -numa node,nodeid=0,memdev=node0,cpus=0-127
    - -object memory-backend-ram,id=node1,size=1G -numa node,nodeid=1,memdev=node1,cpus=128-132
    - -numa dist,src=0,dst=1,val=21

timeouts:
  job: {minutes: 15}
  action: {minutes: 5}
  connection: {minutes: 5}

actions:
  - deploy:
      to: tmpfs
      images:
        kernel:
          url: file:///usr/share/pebscheck/pebscheck.bin
          image_arg: -kernel {kernel} -append "tag=lava"
        model:
          url: file:///usr/lib/pebscheck/pebscheck-model.so
          image_arg: -plugin file={model},settings={settings}
        settings:
          url: file:///usr/share/pebscheck/pebscheck-spr.settings
          image_arg: ''

  - boot:
      method: qemu
      media: tmpfs

  # A LAVA test case for each of pebscheck's tests. A log that is cut short ends the job as incomplete.
  - test:
      timeout: {minutes: 10}
      monitors:
        - name: pebscheck
          start: 'pebscheck format=\d'
          end: '# pebscheck end '
          pattern: '\n(?=(?:not )?ok \d+ (?P<test_case_id>\S+)[^\n]*\n)(?:ok [^#\n]*# (?=SKIP))?(?P<result>SKIP|not ok|ok)'
          fixupdict: {ok: pass, not ok: fail, SKIP: skip}

  # The rest of the closing line fails the job, even where the console lost a `not ok`. Test 1 alone is no pass.
  - test:
      timeout: {minutes: 1}
      interactive:
        - name: pebscheck
          prompts: ['crc=']
          script:
            - name: verdict
              command:
              wait_for_prompt: false
              successes:
                - message: 'pass=(?![01] )\d+ skip=\d+ inconclusive=0 fail=0 '
              failures:
                - message: 'fail=[1-9]'
                  exception: TestError
                  error: a test of pebscheck failed
                - message: 'fail=0 '
                  exception: TestError
                  error: pebscheck reached no verdict
