version: 1
repositories:
- url: https://git.example.com/platform/fleet.git
  path: .
