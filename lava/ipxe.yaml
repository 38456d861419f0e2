# Boots pebscheck through iPXE on a lab machine. Set device_type, the URL and the kernel's options.
# UEFI machines take pebscheck.efi, and BIOS machines pebscheck.bin.
job_name: pebscheck
device_type: x86
priority: medium
visibility: public

timeouts:
  job: {minutes: 45}
  action: {minutes: 20}
  connection: {minutes: 10}

actions:
  - deploy:
      to: tftp
      kernel:
        url: file:///usr/share/pebscheck/pebscheck.efi

  # Large servers train their memory for many minutes.
  - boot:
      method: ipxe
      timeout: {minutes: 30}
      timeouts:
        bootloader-retry: {minutes: 30}
        bootloader-interrupt: {minutes: 20}
      commands:
        - dhcp
        - chain tftp://{SERVER_IP}/{KERNEL} tag=lava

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
