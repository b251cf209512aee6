server: vc1.example.com
datacenter: dc1
workers: 3
